// A Llama with one layer and random weights, as a GGUF file: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md
// Its words are noise, but a server loads it, counts its tokens and holds it to a schema like any other.

const WIDTH = 32;
const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const KINDS = { normal: 1, unknown: 2, control: 3, byte: 6 };

const TEMPLATE = `{% if tools %}<|im_start|>system
{{ tools | tojson }}<|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content }}<|im_end|>
{% endfor %}<|im_start|>assistant
`;

const letters = "▁abcdefghijklmnopqrstuvwxyz".split("");
const pairs = letters.flatMap((first) => letters.slice(1).map((second) => first + second));
const vowelled = pairs.filter((pair) => /[aeiou]/.test(pair));
/** With pieces of up to four letters, English takes about as many tokens as Partyline reckons on. */
const pieces = [
  ...Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)),
  "▁",
  ...pairs,
  ...vowelled.flatMap((pair) => letters.slice(1).map((letter) => pair + letter)),
];
const vocabulary: [string, number][] = [
  ["<unk>", KINDS.unknown],
  ["<|im_start|>", KINDS.control],
  ["<|im_end|>", KINDS.control],
  ...Array.from({ length: 256 }, (_, byte): [string, number] => [
    `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`,
    KINDS.byte,
  ]),
  ...pieces.map((piece): [string, number] => [piece, KINDS.normal]),
];

/** How much likelier a token is than noise, so that replies, strings and lists come to an end. */
function leaning([token, kind]: [string, number]): number {
  if (token === "<|im_end|>") return 1.7;
  if (kind !== KINDS.normal) return -20;
  if ('"]}'.includes(token)) return 3;
  return token === "," ? 2.5 : token.length === 1 ? -1 : 0;
}

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const WRITERS = { uint32, int32: uint32, float32, string };

function field(name: string, type: keyof typeof WRITERS, value: unknown): Buffer {
  const write = WRITERS[type] as (value: unknown) => Buffer;
  const body = Array.isArray(value)
    ? [uint32(TYPES.array), uint32(TYPES[type]), uint64(value.length), ...value.map(write)]
    : [uint32(TYPES[type]), write(value)];
  return Buffer.concat([string(name), ...body]);
}

export function tinyModel(): Buffer {
  let seed = 1;
  const noise = (size: number) => ((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5) * size;
  type Tensor = [name: string, shape: number[], weight: (row: number, column: number) => number];
  const tensors: Tensor[] = [
    // The first column is the same for every token, so that the output's first column acts as a bias.
    ["token_embd", [WIDTH, vocabulary.length], (_, column) => (column === 0 ? 1 : noise(3.5))],
    [
      "output",
      [WIDTH, vocabulary.length],
      (row, column) => (column === 0 ? 2 * leaning(vocabulary[row]) : noise(0.6)),
    ],
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name): Tensor => [name, [WIDTH], () => 1]),
    ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name): Tensor => [
      `blk.0.${name}`,
      [WIDTH, WIDTH],
      () => noise(0.05),
    ]),
  ];
  const fields = [
    field("general.architecture", "string", "llama"),
    field("general.file_type", "uint32", 0),
    field("llama.context_length", "uint32", 32_768),
    field("llama.embedding_length", "uint32", WIDTH),
    field("llama.feed_forward_length", "uint32", WIDTH),
    field("llama.block_count", "uint32", 1),
    field("llama.attention.head_count", "uint32", 1),
    field("llama.attention.head_count_kv", "uint32", 1),
    field("llama.attention.layer_norm_rms_epsilon", "float32", 1e-5),
    field("tokenizer.ggml.model", "string", "llama"),
    field(
      "tokenizer.ggml.tokens",
      "string",
      vocabulary.map(([token]) => token),
    ),
    field(
      "tokenizer.ggml.scores",
      "float32",
      vocabulary.map(([token]) => token.length),
    ),
    field(
      "tokenizer.ggml.token_type",
      "int32",
      vocabulary.map(([, kind]) => kind),
    ),
    field("tokenizer.ggml.bos_token_id", "uint32", 1),
    field("tokenizer.ggml.eos_token_id", "uint32", 2),
    field("tokenizer.chat_template", "string", TEMPLATE),
  ];

  let offset = 0;
  const data: Buffer[] = [];
  const index = tensors.flatMap(([name, shape, weight]) => {
    const length = shape.reduce((product, size) => product * size);
    const weights = Float32Array.from({ length }, (_, at) => weight(Math.floor(at / WIDTH), at % WIDTH));
    const entry = [
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(0),
      uint64(offset),
    ];
    data.push(Buffer.from(weights.buffer));
    offset += weights.byteLength;
    return entry;
  });
  const head = Buffer.concat([
    Buffer.from("GGUF"),
    uint32(3),
    uint64(tensors.length),
    uint64(fields.length),
    ...fields,
    ...index,
  ]);
  return Buffer.concat([head, Buffer.alloc(-head.length & (ALIGNMENT - 1)), ...data]);
}
