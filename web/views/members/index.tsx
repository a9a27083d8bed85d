import { preactView } from "@oldbytes/studio";
import { Gallery } from "../shared/gallery";

export const mount = preactView(({ host }) => <Gallery host={host} tile={124} />);
