// Package pathtext reads paths as a patch writes them, without looking at any disk.
// It knows both POSIX and Windows paths, since patches travel between machines.
package pathtext

import "strings"

// HasDrive reports whether name starts like C:\ or C:/.
func HasDrive(name string) bool {
	if len(name) < len("C:/") {
		return false
	}
	afterLetter := name[1:3]
	return isLetter(name[0]) && (afterLetter == ":/" || afterLetter == `:\`)
}

func isLetter(char byte) bool {
	isLower := 'a' <= char && char <= 'z'
	isUpper := 'A' <= char && char <= 'Z'
	return isLower || isUpper
}

// IsAbsolute reports whether name starts at the root, a network share or a drive.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\\`) || HasDrive(name)
}

// Join returns the path that name stands for when dir is the current folder.
// It does not clean the result: "link/.." is not the folder that holds the link.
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
	isWindows := HasDrive(dir) || strings.Contains(dir, `\`)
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
