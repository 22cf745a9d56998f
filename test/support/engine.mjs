import * as pc from 'playcanvas';

/** For the few places where the oldest engine that the package allows can do less than the latest. */
export const IS_OLDEST = pc.version.startsWith('2.8.');

/** The object whose `timeScale` slows physics alone. The oldest engine has only the app's time scale. */
export const physicsClockOf = ({ app }) => (IS_OLDEST ? app : app.systems.rigidbody);

/** Registers a script type again, as the engine does when the script's file is reloaded. */
export function hotSwap(app, Type) {
    pc.registerScript(Type, Type.scriptName, app);
}

/** Calls back inside each of Bullet's substeps. */
export function duringStep({ physics }, callback) {
    if (IS_OLDEST) physics._cleanOldCollisions = callback;
    else physics.physicsWorld.contactListener.onContactsEnd = callback;
}
