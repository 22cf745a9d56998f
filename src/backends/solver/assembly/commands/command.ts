import { Header } from '../../layout';
import { withW } from '../math/simd';
import { addressOf } from '../store/memory';

/** One command of the stream. It starts with a `Header`, and its methods take the offsets of a `BodyRow`. */
@unmanaged
export class Command {
    op: i32;
    id: i32;
    length: i32;

    /** What follows the header. */
    get payload(): usize {
        return this.addressAt(Header.Words);
    }

    integerAt(word: i32): i32 {
        return load<i32>(this.addressAt(word));
    }

    numberAt(word: i32): f32 {
        return load<f32>(this.addressAt(word));
    }

    vectorAt(word: i32): v128 {
        return withW(this.quaternionAt(word), 0);
    }

    quaternionAt(word: i32): v128 {
        return v128.load(this.addressAt(word));
    }

    private addressAt(word: i32): usize {
        return addressOf(this) + <usize>word * 4;
    }
}
