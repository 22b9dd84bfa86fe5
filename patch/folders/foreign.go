package folders

import "strings"

// Patches travel between machines, so these functions know both POSIX and Windows paths, wherever they run.

// IsAbsolute reports whether name starts at the top of a disk or of a network share.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\\`) || hasDrive(name)
}

func hasDrive(name string) bool {
	if len(name) < len("C:/") {
		return false
	}
	const lowerCaseBit = 0x20
	letter := name[0] | lowerCaseBit
	isLetter := 'a' <= letter && letter <= 'z'
	return isLetter && (name[1:3] == ":/" || name[1:3] == `:\`)
}

// Join returns name as seen from dir. It does not clean the result: ".." after a link is not the folder before it.
func Join(dir, name string) string {
	switch {
	case dir == "" || IsAbsolute(name):
		return name
	case name == "":
		return dir
	}
	return dir + "/" + name
}

// Below returns the part of name under dir. A Windows dir ignores case and takes either slash.
func Below(dir, name string) (rest string, inside bool) {
	isWindows := hasDrive(dir) || strings.Contains(dir, `\`)
	if isWindows {
		dir = strings.ReplaceAll(dir, `\`, "/")
		name = strings.ReplaceAll(name, `\`, "/")
	}
	// With a slash after each, /app is not taken for the start of /apple.
	dir = strings.TrimRight(dir, "/") + "/"
	name += "/"
	if len(name) < len(dir) {
		return "", false
	}
	start := name[:len(dir)]
	if start == dir || isWindows && strings.EqualFold(start, dir) {
		return strings.Trim(name[len(dir):], "/"), true
	}
	return "", false
}
