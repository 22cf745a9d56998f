const PREFIX = '[instanced-physics]';

// The '%s' keeps a percent sign in an entity's name from being read as console formatting.
export function logWarning(message: string): void {
    console.warn('%s', `${PREFIX} ${message}`);
}

export function logError(message: string, ...causes: unknown[]): void {
    console.error('%s', `${PREFIX} ${message}`, ...causes);
}
