// Calls the functions of a worker as if they were here.

type Functions = Record<string, (...args: never[]) => unknown>;

interface Request {
  readonly id: number;
  readonly name: string;
  readonly args: never[];
}

interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly failure?: { name: string; message: string };
}

/** In the worker. */
export function serve(functions: Functions): void {
  addEventListener('message', async ({ data: { id, name, args } }: MessageEvent<Request>) => {
    try {
      postMessage({ id, result: await functions[name](...args) } satisfies Reply);
    } catch (error) {
      const { name, message } = error as Error;
      postMessage({ id, failure: { name, message } } satisfies Reply);
    }
  });
}

export class Remote<Served extends Functions> {
  readonly #start: () => Worker;
  readonly #waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
  #worker: Worker | undefined;
  #calls = 0;

  constructor(start: () => Worker) {
    this.#start = start;
  }

  call<Name extends keyof Served>(
    name: Name,
    ...args: Parameters<Served[Name]>
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    this.#worker ??= this.#open();
    const id = this.#calls++;
    this.#worker.postMessage({ id, name, args });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, failure }) => {
        this.#waiting.delete(id);
        if (failure) reject(Object.assign(new Error(), failure));
        else resolve(result as Awaited<ReturnType<Served[Name]>>);
      });
    });
  }

  /** Ends whatever the worker is doing, and fails the calls that wait. The next call starts a new worker. */
  stop(failure = { name: 'AbortError', message: 'stopped' }): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const settle of this.#waiting.values()) settle({ failure });
  }

  #open(): Worker {
    const worker = this.#start();
    worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => this.#waiting.get(data.id)?.(data));
    worker.addEventListener('error', ({ message }) =>
      this.stop({ name: 'Error', message: message ?? 'a part of this page did not load; reload it' }),
    );
    return worker;
  }
}
