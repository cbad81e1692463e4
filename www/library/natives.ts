// Unhooked timers and `fetch` for the library's own use, so that its activity is not mistaken for the page's.

export const setTimeout = window.setTimeout.bind(window);
export const clearTimeout = window.clearTimeout.bind(window);
export const fetch = window.fetch.bind(window);
export const requestAnimationFrame = window.requestAnimationFrame.bind(window);
export const MessageChannel = window.MessageChannel;
