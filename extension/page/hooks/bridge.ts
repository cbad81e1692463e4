// Synchronous messages between page code and the hooks, which run in different JavaScript worlds of one frame. The page
// can read and forge them, so none is treated as a command or as proof of success.

export interface Bridge {
  /** Handlers have run when this returns. `about` is passed as an element, `detail` as JSON. */
  send(name: string, detail?: unknown, about?: Element): void;
  on<Detail>(name: string, handle: (detail: Detail, about: Element | null) => void, signal?: AbortSignal): void;
}

export function openBridge(window: Window & typeof globalThis): Bridge {
  // Taken now, before the page's scripts can replace them.
  const { CustomEvent, FocusEvent } = window;
  const { addEventListener, dispatchEvent } = window.EventTarget.prototype;
  const { parse, stringify } = JSON;
  return {
    send(name, detail, about) {
      // Only an event's related target carries an element from one world to the other.
      if (about) dispatchEvent.call(window, new FocusEvent(`surefoot:${name}:about`, { relatedTarget: about }));
      dispatchEvent.call(window, new CustomEvent(`surefoot:${name}`, { detail: stringify(detail ?? null) }));
    },
    on(name, handle, signal) {
      let about: Element | null = null;
      const options = signal ? { signal } : {};
      const noteElement = (event: Event): void => {
        about = (event as FocusEvent).relatedTarget as Element | null;
      };
      const deliver = (event: Event): void => {
        const element = about;
        about = null;
        handle(parse((event as CustomEvent<string>).detail), element);
      };
      addEventListener.call(window, `surefoot:${name}:about`, noteElement, options);
      addEventListener.call(window, `surefoot:${name}`, deliver, options);
    },
  };
}

/** Makes a function that asks page code a question synchronously. It returns null if page code is not running. */
export function asker<Reply>(bridge: Bridge, name: string): (detail?: unknown) => Reply | null {
  let reply: Reply | null = null;
  bridge.on<Reply | null>(`${name}:reply`, (detail) => {
    reply = detail;
  });
  return (detail) => {
    reply = null;
    bridge.send(name, detail);
    return reply;
  };
}
