import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

/** IPv6 is routed only here. The library also calls an IPv4 address behind `::` unicast. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublic(address: string): boolean {
  if (!isIP(address)) return false;
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/** Whether `hosts` has it, as `host` or as `host:port`. */
export function isListed({ hostname, port, protocol }: URL, hosts: string[]): boolean {
  return (
    hosts.includes(hostname) || hosts.includes(`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`)
  );
}

export class NotPublic extends Error {}

/**
 * A look-up for connecting to this URL, which gives only public addresses. The connection uses the very
 * addresses that were checked, so a name cannot answer differently the second time.
 */
export function publicLookup(url: URL): LookupFunction {
  // An address that is written out is never looked up.
  const literal = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(literal) && !isPublic(literal)) throw new NotPublic();
  return (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      const first = error ? undefined : found[0];
      if (!first || !found.every(({ address }) => isPublic(address))) done(error ?? new NotPublic(), []);
      else if (options.all) done(null, found);
      else done(null, first.address, first.family);
    });
}
