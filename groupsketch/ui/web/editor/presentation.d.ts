/** See `groupsketch/core/presentation.py`. */
declare namespace GS {
  interface Transition {
    kind: string;
    frame: number;
    length: number;
    edge: string;
  }
  interface CameraPose {
    x: number;
    y: number;
    zoom: number;
  }
  interface CameraKey extends CameraPose {
    frame: number;
    ease: string;
  }
  interface Camera {
    aspect: string;
    follow: string | null;
    keys: CameraKey[];
  }
  interface Group {
    entrance: Transition | null;
    exit: Transition | null;
  }
  interface Project {
    entrance: Transition | null;
    camera: Camera;
  }
  interface Schema {
    transition: Transition;
    cameraKey: CameraKey;
    aspects: string[];
  }
}
