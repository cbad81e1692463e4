// Signs in to the proxies that the command line names.

export interface ProxySignIn {
  host: string;
  port: number;
  username: string;
  password: string;
}

/** Enough to recognise a request that asks again. */
const MAX_REMEMBERED = 1000;

export function signInToProxies(proxies: ProxySignIn[]): void {
  const answered = new Set<string>();
  const answer = (details: chrome.webRequest.OnAuthRequiredDetails): chrome.webRequest.BlockingResponse => {
    const { isProxy, challenger, requestId } = details;
    const proxy = proxies.find(({ host, port }) => host === challenger.host && port === challenger.port);
    if (!isProxy || !proxy) return {};
    // A request that asks again has been refused, and more tries could lock the account.
    if (answered.has(requestId)) return { cancel: true };
    if (answered.size >= MAX_REMEMBERED) answered.clear();
    answered.add(requestId);
    return { authCredentials: { username: proxy.username, password: proxy.password } };
  };
  chrome.webRequest.onAuthRequired.addListener(answer, { urls: ["<all_urls>"] }, ["blocking"]);
}
