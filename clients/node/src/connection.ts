import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import type { DescMessage, DescMethod, MessageInitShape, MessageShape } from '@bufbuild/protobuf';
import * as grpc from '@grpc/grpc-js';

import { isLoopback } from './connect_options.js';
import type { ConnectOptions } from './connect_options.js';
import { TickwiseError } from './errors.js';
import { offTheLoop, realSleep } from './real.js';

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

/** Words to append to one of gRPC's own messages that hides its cause. */
function likelyCause(message: string, usesTls: boolean): string {
  if (message.includes('SERVER: Received message larger')) {
    return "; the request is far over the server's --max-request-bytes";
  }
  if (usesTls) {
    return /wrong version number/i.test(message) ? '; the server does not seem to use TLS' : '';
  }
  if (!/^No connection established(?!.*(connect E|ENOTFOUND|[Pp]roxy))/.test(message)) return '';
  return (
    '; it hung up at once, as a server with TLS does on plain text ' +
    '(give tls or caFile, or set TICKWISE_TLS=1)'
  );
}

function translate(error: unknown, usesTls: boolean): unknown {
  const { code, details = '' } = error as Partial<grpc.ServiceError>;
  if (typeof code !== 'number') return error;
  return new TickwiseError(details + likelyCause(details, usesTls), grpc.status[code]);
}

async function* read<T>(stream: grpc.ClientReadableStream<T>, usesTls: boolean): AsyncGenerator<T> {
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
    throw translate(error, usesTls);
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
  readonly #usesTls: boolean;
  readonly timeoutMs: number;

  constructor(address: string, options: ConnectOptions) {
    this.#token = options.token?.trim() ?? '';
    if (!/^[!-~]*$/.test(this.#token)) {
      throw new TypeError(
        'a token must be printable ASCII without spaces; give it without the name that it has ' +
          "in a server's token file",
      );
    }
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const credentials = credentialsFor(options);
    this.#usesTls = credentials._isSecure();
    const channelOptions = {
      ...CHANNEL_OPTIONS,
      'grpc.enable_http_proxy': isLoopback(address) ? 0 : 1,
    };
    this.#client = offTheLoop(() => new grpc.Client(address, credentials, channelOptions));
  }

  call<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    fields: MessageInitShape<I>,
  ): Promise<MessageShape<O>> {
    return offTheLoop(() => {
      const { codec, request, metadata, options } = this.#prepare(method, fields);
      return new Promise((resolve, reject) => {
        this.#client.makeUnaryRequest(...codec, request, metadata, options, (error, response) =>
          response ? resolve(response) : reject(translate(error, this.#usesTls)),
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
      const stream = this.#client.makeServerStreamRequest(...codec, request, metadata, options);
      return read(stream, this.#usesTls);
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
      responses: read<MessageShape<O>>(stream, this.#usesTls),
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
