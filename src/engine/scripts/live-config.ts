import type { Script } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { whenCloned } from '../cloning';
import { AttributeReader, copyAttributes } from './attributes';

/** A script's attributes, checked, and handed on to its clones. Make it after them: they are its defaults. */
export class LiveConfig<Config extends object> {
    protected readonly reader: AttributeReader;
    private readonly defaults = {} as Config;
    private current: Config | null = null;

    constructor(script: Script, name: string, protected readonly schema: Schema) {
        this.reader = new AttributeReader(script, name, schema);
        copyAttributes(this.defaults, script, schema);
        whenCloned(script, name, (original, cloneOf) => copyAttributes(script, original, schema, cloneOf));
    }

    /** The same object until an attribute changes. */
    get config(): Config {
        if (this.reader.changed() || !this.current) this.current = this.reader.read({ ...this.defaults });
        return this.current;
    }
}
