import { isBeingEnabled } from '../entities';
import type { AttributeReader } from './attributes';

/**
 * Reports a call that a script has to drop because the script has never been enabled: its entity is not in the
 * scene yet, or the engine has yet to reach it. A call on a script that the game has switched off is not reported.
 *
 * @param consequence - The start of the message, such as 'it spawns nothing'.
 */
export function reportEarlyCall(reader: AttributeReader, consequence: string): void {
    const { script } = reader;
    const { app, entity } = script;
    if (!entity.script || script.enabled) return;
    if (entity.root !== app.root) reader.report(`${consequence} until its entity is in the scene.`);
    else if (isBeingEnabled(entity)) reader.report(`${consequence} before it has started. Use postInitialize().`);
}
