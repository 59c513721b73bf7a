// FFmpeg has one log callback for the whole process, and the program that hosts us may use FFmpeg too.
#pragma once

#include <cstdarg>

namespace lockstep::ffmpeg {

// A listener returns true if the message was for it. Otherwise it must leave `arguments` unread.
using LogListener = bool (*)(void* context, int level, const char* format, va_list arguments);

// Installs the listener in front of the process's callback, which gets every other message as before. Call
// this before each use of FFmpeg, since the host may have set a new callback meanwhile.
void listen_to_log(LogListener listener);

}  // namespace lockstep::ffmpeg
