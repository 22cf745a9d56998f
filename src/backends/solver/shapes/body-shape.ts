import { vector } from '../../../core/vector';
import { PrincipalInertia } from '../../../geometry/inertia';
import { BodyKind } from '../layout';

/** A shape at a scale, as the words of a `BodyRow` describe it. */
export class BodyShape extends PrincipalInertia {
    kind = BodyKind.Box;
    /** The number of its hull or mesh; 0 for a primitive. */
    id = 0;
    readonly half = vector();
    scale = 1;
    radius = 0;
    innerRadius = 0;
    rounding = 0;
}
