// The bundle's own timers and requests go to these, taken before the hooks are in, so they never pass for the page's.

export const setTimeout = window.setTimeout.bind(window);
export const clearTimeout = window.clearTimeout.bind(window);
export const fetch = window.fetch.bind(window);
export const requestAnimationFrame = window.requestAnimationFrame.bind(window);
export const MessageChannel = window.MessageChannel;
