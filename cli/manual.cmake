# cmake -DPROGRAM=... -DPAGE=... -P manual.cmake writes the manual page from the program's help.

# Sets `text` to what the program prints for the arguments, escaped for roff.
function(ask)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(describe command)
  ask(${command} --help)
  # An option's help follows it after two blanks, or on lines that are indented further. It may
  # start with a dot, which \& keeps from being a request.
  string(REGEX REPLACE "\n  (-., |    )(--[^ \n]+( [^ \n]+)?) *(\n       +)?" "\n.TP\n.B \\1\\2\n\\\\&"
         text "${text}")
  string(REGEX REPLACE "\n +" "\n\\\\&" text "${text}")
  string(REGEX REPLACE "\n\\.B +" "\n.B " text "${text}")
  string(REGEX REPLACE "^usage: " ".SS " text "${text}")
  string(REPLACE "\n\noptions:\n" "\n" text "${text}")
  string(REPLACE "\n\nsettings," "\n\nSettings," text "${text}")
  string(REPLACE "\n\n" "\n.PP\n" text "${text}")
  string(REGEX REPLACE "^([^\n]*)\n\\.PP" "\\1" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  set(commands "${commands}${text}" PARENT_SCOPE)
endfunction()

ask(--version)
string(STRIP "${text}" version)
ask(--help)
string(REGEX MATCHALL "\n  [a-z-]+" names "${text}")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  describe(${name})
endforeach()

file(WRITE ${PAGE} ".TH PIXELPAIR 1 \"\" \"${version}\" \"User Commands\"
.ad l
.nh
.SH NAME
pixelpair \\- optical flow, stereo, geometry and JPEG distortion on CPUs and NVIDIA GPUs
.SH SYNOPSIS
.B pixelpair
.I COMMAND
.RI [ ARGUMENTS ]
.SH COMMANDS
${commands}.SH ENVIRONMENT
.TP
.B PIXELPAIR_ISA
The highest instruction set to use: baseline, avx2, avx512 or neon.
.SH EXIT STATUS
0 when done, 1 if a file, the device or memory failed, and 2 if the arguments are wrong.
")
