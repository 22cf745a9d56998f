import { isBeingEnabled } from '../entities';
import type { AttributeReader } from './attributes';

/**
 * For a call on a script that has never been enabled, and so has to drop it. A call that comes after a script's
 * time is ordinary, as is one on a script that the game has switched off. One that comes before it is a slip.
 */
export function reportEarlyCall(reader: AttributeReader, consequence: string): void {
    const { script } = reader, { app, entity } = script;
    if (!entity.script || script.enabled) return;
    if (entity.root !== app.root) reader.report(`${consequence} until its entity is in the scene.`);
    else if (isBeingEnabled(entity)) reader.report(`${consequence} before it has started. Use postInitialize().`);
}
