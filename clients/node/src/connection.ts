import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import type { DescMessage, DescMethod, MessageInitShape, MessageShape } from '@bufbuild/protobuf';
import * as grpc from '@grpc/grpc-js';

import { TickwiseError } from './errors.js';
import { offTheLoop, realSleep } from './real.js';

export interface ConnectOptions {
  /** `host:port` or `unix:PATH`. Without it, a private `tickwise serve` is started from PATH. */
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

export const DEFAULT_TIMEOUT_MS = 60_000;

// Request ids make every call safe to repeat.
const RETRIES = {
  name: [{ service: 'tickwise.v1.LoopService' }, { service: 'tickwise.v1.OrderService' }],
  retryPolicy: {
    maxAttempts: 3,
    initialBackoff: '0.05s',
    maxBackoff: '1s',
    backoffMultiplier: 2,
    retryableStatusCodes: ['UNAVAILABLE'],
  },
};
const CHANNEL_OPTIONS = {
  'grpc.service_config': JSON.stringify({ loadBalancingConfig: [], methodConfig: [RETRIES] }),
  'grpc.max_receive_message_length': 64 << 20,
  'grpc.keepalive_time_ms': 30_000,
};
const ENDLESS_METHODS = ['Attach', 'ExploreLoop', 'WatchEvents'];
const MAX_REOPENINGS = 7;

type Method<I extends DescMessage, O extends DescMessage> = DescMethod & { input: I; output: O };

/** The fields of a request that shape its call. */
interface CommonFields {
  requestId?: string;
  loopId?: string;
  timeLimitMs?: number;
  limits?: { timeLimitMs: number };
}

function credentialsFor(options: ConnectOptions): grpc.ChannelCredentials {
  const files = [options.caFile, options.keyFile, options.certificateFile];
  if (!options.tls && !files.some(Boolean)) return grpc.credentials.createInsecure();
  if (!options.keyFile !== !options.certificateFile) {
    throw new TypeError('certificateFile and keyFile must be given together');
  }
  const [ca, key, certificate] = files.map((file) => (file ? readFileSync(file) : null));
  return grpc.credentials.createSsl(ca, key, certificate);
}

function translate(error: unknown): unknown {
  const { code, details } = error as Partial<grpc.ServiceError>;
  return typeof code === 'number' ? new TickwiseError(details ?? '', grpc.status[code]) : error;
}

async function* read<T>(stream: grpc.ClientReadableStream<T>): AsyncGenerator<T> {
  // Cancelling raises an error that nobody waits for any more.
  stream.on('error', () => undefined);
  // A generator runs in the context of its reader, and reading can start gRPC's timers.
  const messages = stream[Symbol.asyncIterator]() as AsyncIterator<T>;
  try {
    for (;;) {
      const { done, value } = await offTheLoop(() => messages.next());
      if (done) return;
      yield value;
    }
  } catch (error) {
    throw translate(error);
  } finally {
    offTheLoop(() => stream.cancel());
  }
}

/** Waits before a broken stream is opened again, for about 6 s in all, or else throws `error`. */
export async function awaitReopening(error: unknown, failuresInARow: number): Promise<void> {
  // A proxy that resets a stream makes it INTERNAL.
  const broke = error instanceof TickwiseError && ['UNAVAILABLE', 'INTERNAL'].includes(error.code);
  if (!broke || failuresInARow >= MAX_REOPENINGS) throw error;
  await realSleep(50 * 2 ** failuresInARow);
}

/** gRPC calls with credentials, deadlines, request ids and routing keys. */
export class Connection {
  readonly #client: grpc.Client;
  readonly #token: string;
  readonly timeoutMs: number;

  constructor(address: string, options: ConnectOptions) {
    this.#token = options.token?.trim() ?? '';
    if (!/^[!-~]*$/.test(this.#token)) {
      throw new TypeError('a token must be printable ASCII without spaces');
    }
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const credentials = credentialsFor(options);
    this.#client = offTheLoop(() => new grpc.Client(address, credentials, CHANNEL_OPTIONS));
  }

  call<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    fields: MessageInitShape<I>,
  ): Promise<MessageShape<O>> {
    return offTheLoop(() => {
      const { codec, request, metadata, options } = this.#prepare(method, fields);
      return new Promise((resolve, reject) => {
        this.#client.makeUnaryRequest(...codec, request, metadata, options, (error, response) =>
          response ? resolve(response) : reject(translate(error)),
        );
      });
    });
  }

  stream<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    fields: MessageInitShape<I>,
  ): AsyncGenerator<MessageShape<O>> {
    return offTheLoop(() => {
      const { codec, request, metadata, options } = this.#prepare(method, fields);
      return read(this.#client.makeServerStreamRequest(...codec, request, metadata, options));
    });
  }

  /** Opens a stream that goes both ways, and sends its first message. Call it off the loop. */
  converse<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    first: MessageInitShape<I>,
  ) {
    const { codec, request, metadata, options } = this.#prepare(method, first);
    const stream = this.#client.makeBidiStreamRequest(...codec, metadata, options);
    stream.write(request);
    return {
      responses: read<MessageShape<O>>(stream),
      send: (fields: MessageInitShape<I>) => stream.write(create<I>(method.input, fields)),
      cancel: () => offTheLoop(() => stream.cancel()),
    };
  }

  close(): void {
    offTheLoop(() => this.#client.close());
  }

  #prepare<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    fields: MessageInitShape<I>,
  ) {
    const request = create<I>(method.input, fields);
    const common = request as CommonFields;
    if (common.requestId === '' && method.name !== 'Attach') common.requestId = randomUUID();

    const metadata = new grpc.Metadata();
    if (this.#token) metadata.set('authorization', `Bearer ${this.#token}`);
    const source = method.name === 'CreateLoop' ? common.requestId : common.loopId;
    const key = /^[\w-]{1,64}/.exec(source ?? '');
    if (key) metadata.set('tickwise-routing-key', key[0]);

    const allowedMs = this.timeoutMs + ((common.limits ?? common).timeLimitMs ?? 0);
    const deadline = ENDLESS_METHODS.includes(method.name) ? Infinity : Date.now() + allowedMs;
    const codec = [
      `/${method.parent.typeName}/${method.name}`,
      (message: MessageShape<I>) => Buffer.from(toBinary<I>(method.input, message)),
      (bytes: Buffer) => fromBinary<O>(method.output, bytes),
    ] as const;
    return { codec, request, metadata, options: { deadline } };
  }
}
