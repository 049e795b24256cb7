"""Videos, through FFmpeg: their frames, their scenes and their tags."""
