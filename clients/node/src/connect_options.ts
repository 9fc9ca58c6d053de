// How to reach a server, as the caller and the environment say.

export interface ConnectOptions {
  /** `host:port` or `unix:PATH`. Without it or TICKWISE_SERVER, a private server is started. */
  address?: string;
  /** For each call, on top of a request's own time limit. 60,000 by default. */
  timeoutMs?: number;
  /** A bearer token. */
  token?: string;
  /** Any of the three files implies it. Without `caFile`, Node's roots are trusted. */
  tls?: boolean;
  caFile?: string;
  certificateFile?: string;
  keyFile?: string;
}

const YES = ['1', 'true', 't', 'yes', 'y'];
const NO = ['0', 'false', 'f', 'no', 'n'];
const LOOPBACK = /^(dns:|ipv[46]:)?(\/\/\/)?(localhost|127\.[\d.]+|\[::1\])(:\d+)?$/i;

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function tlsInEnvironment(): ConnectOptions {
  const tls = variable('TICKWISE_TLS')?.toLowerCase() ?? '0';
  if (![...YES, ...NO].includes(tls)) {
    throw new TypeError(`TICKWISE_TLS takes 1 or 0, not '${tls}'`);
  }
  return {
    tls: YES.includes(tls),
    caFile: variable('TICKWISE_TLS_CA'),
    certificateFile: variable('TICKWISE_CLIENT_CERT'),
    keyFile: variable('TICKWISE_CLIENT_KEY'),
  };
}

/** Fills in the address, the token and TLS, each only if `options` say nothing of it. */
export function withEnvironment(options: ConnectOptions): ConnectOptions {
  const address = options.address ?? variable('TICKWISE_SERVER');
  // A private server needs neither a token nor TLS.
  if (address === undefined) return options;
  const tls = options.tls ?? options.caFile ?? options.certificateFile ?? options.keyFile;
  return {
    ...options,
    ...(tls === undefined ? tlsInEnvironment() : {}),
    address,
    token: options.token ?? variable('TICKWISE_TOKEN'),
  };
}

/** gRPC would send even these addresses to the proxy that http_proxy names. */
export function isLoopback(address: string): boolean {
  return LOOPBACK.test(address);
}
