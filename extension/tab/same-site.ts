// The one rule for whether two addresses are on the same site. It tells a page's own requests from third parties'.

import { getDomain } from "tldts";
import { hostOf } from "./urls.ts";

export function isSameSite(one: string, other: string): boolean {
  const site = siteOf(one);
  return site !== "" && site === siteOf(other);
}

/**
 * The registrable domain, or the host if it has none, as with an IP address or `localhost`. Hosting companies'
 * suffixes are not used: `api.herokuapp.com` may be the backend of `app.herokuapp.com`, and its failures must count.
 */
function siteOf(url: string): string {
  const host = hostOf(url);
  return getDomain(host, { allowPrivateDomains: false, extractHostname: false }) ?? host;
}
