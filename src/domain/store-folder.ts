/** In the root of the repository. */
export const STORE_FOLDER = ".mergerate";
