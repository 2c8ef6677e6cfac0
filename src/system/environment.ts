/** Environment variables. Entry points read `process.env` and pass it down; nothing else does. */
export type Environment = Readonly<Record<string, string | undefined>>;
