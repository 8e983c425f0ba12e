/** The project file's fields, as `groupsketch/core` defines them, and the editor's shared types. */
declare namespace GS {
  type Point = [number, number];
  /** a, b, c, d, e, f, as a canvas takes them. */
  type Affine = [number, number, number, number, number, number];
  interface Box {
    low: Point;
    high: Point;
  }

  interface Gradient {
    kind: "linear" | "radial";
    stops: { offset: number; colour: string; opacity: number }[];
    matrix: Affine;
    focus: Point;
  }
  interface Paint {
    colour: string;
    opacity: number;
    gradient?: Gradient | null;
  }
  interface Stroke extends Paint {
    width: number;
    cap: CanvasLineCap;
    join: CanvasLineJoin;
    miter_limit: number;
    dashes: number[];
    dash_offset: number;
  }
  interface Fill extends Paint {
    rule: CanvasFillRule;
  }
  interface Contour {
    points: number[];
    closed: boolean;
  }
  interface Shape {
    id: string;
    contours: Contour[];
    stroke: Stroke | null;
    fill: Fill | null;
  }
  interface Pose {
    x: number;
    y: number;
    rotation: number;
    scale_x: number;
    scale_y: number;
    opacity: number;
  }
  interface Key extends Pose {
    frame: number;
    ease: string;
    path: string;
    bend: Point;
  }
  interface LimbPose {
    angle: number;
    reach: number;
  }
  interface LimbKey extends LimbPose {
    frame: number;
    bends: number[];
    ease: string;
  }
  interface Limb {
    id: string;
    kind: string;
    root: Point;
    joints: Point[];
    tip: Point;
    attachment: string;
    far: boolean;
    keys: LimbKey[];
  }
  interface TrunkPose {
    x: number;
    y: number;
    lean: number;
    bend: number;
  }
  interface TrunkKey extends TrunkPose {
    frame: number;
    planted: boolean;
    ease: string;
  }
  interface Skeleton {
    plan: string;
    facing: string;
    hips: Point;
    chest: Point;
    keys: TrunkKey[];
  }
  interface Parent {
    frame: number;
    group: string | null;
    limb: string | null;
  }
  interface Behaviour {
    kind: string;
    amount: number;
    speed: number;
    start: number;
    end: number | null;
    limbs: string[];
  }
  interface Group {
    id: string;
    name: string;
    shapes: string[];
    colour: string | null;
    pivot: Point | null;
    keys: Key[];
    parents: Parent[];
    skeleton: Skeleton | null;
    limbs: Limb[];
    behaviours: Behaviour[];
    orient: boolean;
    follow_through: number;
    squash: number;
    solid: boolean;
    locked: boolean;
    hidden: boolean;
  }
  interface Refinement {
    fingerprint: string;
    enabled: boolean;
    fields: { group: string | null; placement: Affine }[];
    settings: Record<string, unknown>;
  }
  interface Stage {
    width: number;
    height: number;
    paper: string;
  }
  interface Action {
    who: string;
    do: string;
    start: number;
    end: number;
    part: string;
    item: string;
    target: string;
    at: string;
    dx: number;
    dy: number;
    amount: number;
    speed: number;
    repeat: number;
    ease: string;
  }
  interface Story {
    actions: Action[];
    roles: unknown[];
    requests: string[];
  }
  interface Verb {
    family: string;
    words: string;
    target: string;
    link: string;
    item: string;
    seconds: number;
    amounts: [number, number];
    usual: number;
    measure: string;
    move: string | null;
    with_gait: boolean;
  }
  interface Project {
    format: number;
    title: string;
    prompt: string;
    stage: Stage;
    shapes: Shape[];
    frames: number;
    fps: number;
    loop: string;
    boil: number;
    groups: Group[];
    story: Story;
    refinement: Refinement | null;
  }

  /** See `ui/editor/schema.py`. */
  interface Schema {
    blank: Project;
    group: Group;
    key: Key;
    limbKey: LimbKey;
    trunkKey: TrunkKey;
    behaviour: Behaviour;
    stroke: Stroke;
    fill: Fill;
    eases: string[];
    limbKinds: string[];
    moves: Record<string, { label: string; rigs: boolean }>;
    suitedMoves: Record<string, string[]>;
    story: { action: Action; verbs: Record<string, Verb>; grid: number; mostRows: number };
    limits: Record<string, number>;
  }

  /** A change as a function, so that it can be made again on top of a reply that came meanwhile. */
  type Edit = (project: Project) => Project;
  /** A mark on the timeline: one of a group's keys or hand-overs, or a key of its skeleton. */
  interface Mark {
    group: string;
    lane: "keys" | "parents" | "limb" | "entrance" | "exit" | "camera" | "trunk";
    limb?: string;
    frame: number;
  }

  /** Where a pointer is on the stage, and which keys are held. */
  interface Pointer {
    at: Point;
    /** How near counts as on something, in stage units. A finger gets more. */
    tolerance: number;
    shift: boolean;
    alt: boolean;
  }
  /** One press. It ends in `commit`, in `click` if it never moved, or in Escape. */
  interface Gesture {
    move(pointer: Pointer): void;
    commit(): void;
    click?(): void;
    cancel?(): void;
    /** Playback has reached another frame. */
    tick?(): void;
    /** It shows the picture without the selection and its handles. */
    plain?: boolean;
    draw?(overlay: Overlay): void;
  }
  interface Tool {
    label: string;
    key: string;
    cursor: string;
    /** It works on the drawing itself, and so at frame 0. */
    still?: boolean;
    hint(editor: Editor): string;
    begin(editor: Editor, pointer: Pointer): Gesture | null;
    doubleClick?(editor: Editor, pointer: Pointer): void;
    cursorAt?(editor: Editor, pointer: Pointer): string | null;
    draw?(editor: Editor, overlay: Overlay): void;
  }
  interface Handle {
    at: Point;
    look: "corner" | "turn" | "key" | "bend" | "tip" | "joint" | "hips" | "root" | "pivot";
    begin(pointer: Pointer): Gesture;
  }

  type Editor = import("./editor.js").Editor;
  type Overlay = import("./stage/overlay.js").Overlay;
  type Still = import("./stage/still.js").Still;
  type Motion = import("./server/motion.js").Motion;
  type View = import("./panels/dom.js").View;
  type Facade = import("./facade.js").Facade;
}

interface Window {
  gradio_config: { root: string; components: { id: number; props: { elem_id?: string } }[] };
  groupsketchEditor: GS.Facade;
}
