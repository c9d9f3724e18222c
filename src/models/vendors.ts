/** A vendor or a local server that is known by its name. All of them speak Chat Completions. */
export interface Vendor {
  label: string;
  url: string;
  /** Where its keys are made. A local server needs none. */
  keys?: string;
}

export const VENDORS = new Map<string, Vendor>(
  Object.entries({
    openai: {
      label: "OpenAI",
      url: "https://api.openai.com/v1",
      keys: "https://platform.openai.com/api-keys",
    },
    gemini: {
      label: "Gemini",
      url: "https://generativelanguage.googleapis.com/v1beta/openai",
      keys: "https://aistudio.google.com/apikey",
    },
    deepseek: {
      label: "DeepSeek",
      url: "https://api.deepseek.com",
      keys: "https://platform.deepseek.com/api_keys",
    },
    mistral: {
      label: "Mistral",
      url: "https://api.mistral.ai/v1",
      keys: "https://console.mistral.ai/api-keys",
    },
    xai: { label: "xAI", url: "https://api.x.ai/v1", keys: "https://console.x.ai" },
    groq: { label: "Groq", url: "https://api.groq.com/openai/v1", keys: "https://console.groq.com/keys" },
    openrouter: {
      label: "OpenRouter",
      url: "https://openrouter.ai/api/v1",
      keys: "https://openrouter.ai/keys",
    },
    ollama: { label: "Ollama", url: "http://localhost:11434/v1" },
    llamacpp: { label: "llama.cpp", url: "http://localhost:8080/v1" },
    lmstudio: { label: "LM Studio", url: "http://localhost:1234/v1" },
    vllm: { label: "vLLM", url: "http://localhost:8000/v1" },
    litellm: { label: "LiteLLM", url: "http://localhost:4000/v1" },
  }),
);
