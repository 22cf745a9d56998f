import { DESTRUCTION_ROWS } from './destruction.mjs';
import { INSTANCE_ROWS } from './instances.mjs';

export const ROWS = { ...INSTANCE_ROWS, ...DESTRUCTION_ROWS };
