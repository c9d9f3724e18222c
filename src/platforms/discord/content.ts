import { type APIEmbed, type APIMessage, ComponentType } from "discord.js";

type Content = Pick<APIMessage, "content" | "embeds" | "components" | "poll" | "sticker_items">;

/** All that a reader sees of a message. A person's embeds are only the previews of their links. */
export function wordsIn(
  { content, embeds, components, poll, sticker_items: stickers }: Content,
  withEmbeds = false,
): string {
  return [
    content,
    ...(withEmbeds ? embeds.flatMap(embedText) : []),
    ...displayedIn(components),
    poll?.question.text,
    ...(poll?.answers ?? []).map(({ poll_media: answer }) => `- ${answer.text}`),
    // A sticker alone asks nothing.
    ...(content ? (stickers ?? []).map(({ name }) => `:${name}:`) : []),
  ]
    .filter(Boolean)
    .join("\n");
}

const embedText = (embed: APIEmbed): (string | undefined)[] => [
  embed.author?.name,
  embed.title,
  embed.description,
  ...(embed.fields ?? []).map((field) => `${field.name}: ${field.value}`),
  embed.footer?.text,
];

interface Component {
  type: ComponentType;
  content?: string;
  components?: Component[];
}

/** An app that lays out its message with components sends no `content`. */
const displayedIn = (components: Component[] = []): (string | undefined)[] =>
  components.flatMap((each) =>
    each.type === ComponentType.TextDisplay ? each.content : displayedIn(each.components),
  );
