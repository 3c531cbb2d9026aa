pub fn is_post_picture(jpeg: &[u8]) -> bool {
    jpeg.get(..158).is_some_and(|opening| crc32fast::hash(opening) == 0x1818_cbe0)
}
