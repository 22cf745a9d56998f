// A game with every script, which a test renders with or without them.
import { Application, Entity } from '@playcanvas/react';
import { Camera, Collision, Render, RigidBody, Script } from '@playcanvas/react/components';
import * as plugin from 'playcanvas-instanced-physics';
import { StrictMode, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

class Vase extends plugin.DestructibleComponent {
    static scriptName = 'vase';

    initialize() {
        this.entity.tags.add('fragile');
    }
}

function Level({ hasScripts = true }) {
    const [floor, setFloor] = useState(null);
    const script = (type, props) => hasScripts && <Script script={type} {...props} />;
    return (
        <>
            <Entity name="camera" position={[0, 5, 20]}>
                <Camera />
                {script(plugin.InstancedPhysicsSettings, { preset: 'custom', maxBodies: 99 })}
                {script(plugin.InstancedPhysicsOverlay, { colorByState: true })}
                {script(plugin.MeleeHitSender)}
                {script(plugin.ProjectileHitSender, { launchOnStart: false })}
            </Entity>
            <Entity name="floor" position={[0, -0.5, 0]} ref={setFloor}>
                <RigidBody />
                <Collision type="box" halfExtents={[30, 0.5, 30]} />
            </Entity>
            <Entity name="crate" position={[0, 2, 0]}>
                <Render type="box" />
                {script(plugin.DestructibleComponent, { physics: 'simulated' })}
            </Entity>
            <Entity name="barrel" position={[5, 2, 0]}>
                <Render type="box" />
                {script(plugin.DestructibleComponent)}
                <RigidBody type="dynamic" mass={7} />
                <Collision type="sphere" radius={1} />
            </Entity>
            <Entity name="vase" position={[10, 0.5, 0]}>
                <Render type="box" />
                {script(Vase, { maxHealth: 1 })}
            </Entity>
            <Entity name="boulder" position={[10, 4, 0]}>
                {script(plugin.CollisionHitSender)}
                <RigidBody type="dynamic" />
                <Collision type="sphere" />
            </Entity>
            <Entity name="boxes" position={[-10, 2, 0]}>
                <Render type="box" />
                {script(plugin.InstancedPhysicsActor, { spawnMode: 'grid', grid: { rows: 2, columns: 2 } })}
            </Entity>
            <Entity name="birds" position={[0, 9, 0]}>
                {script(plugin.FlockManager, { count: 20, obstacles: [floor] })}
            </Entity>
        </>
    );
}

const root = createRoot(document.body);

window.show = props => flushSync(() => root.render(
    props && <StrictMode><Application usePhysics><Level {...props} /></Application></StrictMode>
));
window.show({});
