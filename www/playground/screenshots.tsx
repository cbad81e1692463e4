// A screenshot of the user's own, classified, questioned or verified by their model.

import { useRef, useState } from "preact/hooks";
import type { Look, Model, Provider, Surefoot } from "../library/surefoot.ts";
import { loadLibrary } from "./library.ts";

const PROVIDERS: Record<Provider, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  gemini: "Gemini",
  ollama: "Ollama",
  openrouter: "OpenRouter",
  azure: "Azure OpenAI",
  lmstudio: "LM Studio",
  llamacpp: "llama.cpp",
};

export function Screenshots() {
  const [picture, setPicture] = useState<{ file: File; url: string }>();
  const [model, setModel] = useState<Model>({ provider: "anthropic" });
  const [words, setWords] = useState("");
  const [answer, setAnswer] = useState("");

  const asking = useRef<AbortController | undefined>(undefined);
  /** Cancels the question under way, whose answer must not replace a newer one. */
  const begin = (): AbortSignal => {
    asking.current?.abort();
    asking.current = new AbortController();
    return asking.current.signal;
  };

  const take = (files: FileList | null | undefined): void => {
    const file = files?.[0];
    if (!file) return;
    if (picture) URL.revokeObjectURL(picture.url);
    setPicture({ file, url: URL.createObjectURL(file) });
    begin();
    setAnswer("");
  };
  const task = (label: string, needsWords: boolean, look: (surefoot: Surefoot, given: Look) => Promise<unknown>) => {
    const run = async (image: File): Promise<void> => {
      const signal = begin();
      setAnswer("Asking the model…");
      try {
        const surefoot = await (await loadLibrary()).Surefoot.create({ model });
        const result = await look(surefoot, { image, signal }).finally(() => surefoot.close());
        if (!signal.aborted) setAnswer(typeof result === "string" ? result : JSON.stringify(result, null, 2));
      } catch (error) {
        if (!signal.aborted) setAnswer((error as Error).message);
      }
    };
    return (
      <button
        type="button"
        disabled={!picture || (needsWords && !words.trim())}
        onClick={() => picture && run(picture.file)}
      >
        {label}
      </button>
    );
  };
  const field = (label: string, key: "endpoint" | "model" | "key", placeholder: string) => (
    <label>
      {label}
      <input
        {...(key === "key" ? { type: "password" } : { type: "text" })}
        autocomplete="off"
        placeholder={placeholder}
        onInput={(event) => setModel({ ...model, [key]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <section class="split" aria-labelledby="screenshots" data-surefoot-panel>
      <div>
        <h2 id="screenshots">Question a screenshot</h2>
        <div class="fields">
          <label>
            Provider
            <select onChange={(event) => setModel({ ...model, provider: event.currentTarget.value as Provider })}>
              {Object.entries(PROVIDERS).map(([provider, title]) => (
                <option key={provider} value={provider}>
                  {title}
                </option>
              ))}
            </select>
          </label>
          {field("Model", "model", "The provider's default")}
          {field("Endpoint", "endpoint", "The provider's own")}
          {field("Key", "key", "Never stored")}
        </div>
        <label>
          A question, or what should show
          <input value={words} onInput={(event) => setWords(event.currentTarget.value)} />
        </label>
        <p class="row">
          {task("Classify", false, (surefoot, look) => surefoot.detectState(look))}
          {task("Ask", true, (surefoot, look) => surefoot.analyze(words, look))}
          {task("Verify", true, (surefoot, look) => surefoot.verify(words, look))}
        </p>
        <output aria-label="Answer">{answer}</output>
      </div>
      <label class="drop">
        {picture ? (
          <img src={picture.url} alt="Your screenshot" />
        ) : (
          "Drop a screenshot here, or choose one. It goes to your model."
        )}
        <input
          type="file"
          accept="image/*"
          aria-label="Screenshot"
          onChange={(event) => take(event.currentTarget.files)}
        />
      </label>
    </section>
  );
}
