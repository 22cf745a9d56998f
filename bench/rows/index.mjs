import { INSTANCE_ROWS } from './instances.mjs';

export const ROWS = { ...INSTANCE_ROWS };
