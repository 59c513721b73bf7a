// FFmpeg has one log callback for the whole process, and the program that hosts us may use FFmpeg too.
#pragma once

#include <cstdarg>

namespace lockstep::ffmpeg {

// Returns whether the message was its own. It must leave the arguments of any other unread.
using LogListener = bool (*)(void* context, int level, const char* format, va_list arguments);

// Puts the listener in front of the callback that the process has, which gets every other message as before.
// Call it before each use of FFmpeg, since the host may have set a new callback meanwhile.
void listen_to_log(LogListener listener);

}  // namespace lockstep::ffmpeg
