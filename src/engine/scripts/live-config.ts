import type { AttributeReader } from './attributes';
import { copyAttributes } from './attributes';

/** A script's attributes, checked. The values that the attributes have when this is made are their defaults. */
export class LiveConfig<Config extends object> {
    private readonly defaults = {} as Config;
    private lastRead: Config | null = null;

    constructor(private readonly reader: AttributeReader) {
        copyAttributes(this.defaults, reader.script, reader.schema);
    }

    /** The same object until an attribute changes. */
    get current(): Config {
        if (this.reader.changed() || !this.lastRead) this.lastRead = this.reader.read({ ...this.defaults });
        return this.lastRead;
    }
}
