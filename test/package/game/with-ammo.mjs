import { loadWasmAmmo } from '../../support/ammo.mjs';

globalThis.Ammo = await loadWasmAmmo();
