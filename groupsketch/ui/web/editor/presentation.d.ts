/** See `presentation.py` and `text.py` in `groupsketch/core`. */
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
  interface Text {
    words: string;
    font: string;
    size: number;
    width: number;
    colour: string;
    outline: string | null;
  }
  interface Group {
    text: Text | null;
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
    fonts: string[];
  }
}
