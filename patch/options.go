package patch

// Options control planning and writing. The zero value is the safe default.
type Options struct {
	// Dir is the folder that relative paths start from: a slash-separated path
	// in the filesystem, or an absolute one. Empty means the root.
	Dir string
	// StripPrefix makes paths under this POSIX or Windows folder relative to the root.
	// It is for a patch that was made on another machine or in a container.
	StripPrefix string
	// EOL says what happens to the line endings of an updated file.
	EOL EOL
	// Atomic makes the patch apply whole or not at all. Without it, the hunks before the first that fails are applied.
	Atomic bool
	// Force allows overwrites, and chunks whose new lines are already there.
	Force bool
	// Compat uses Codex's own placement and bytes, wrong places included.
	Compat bool
	// Protected lists folders that no path may enter, besides any named .git.
	Protected []string
	// Recoverable picks, from the files that an Add or a Move would overwrite,
	// those whose bytes are safe elsewhere. Both maps are by path. Nil means none.
	Recoverable func(files map[string]*File) (map[string]bool, error)
	// Workers is how many files are read or written at once. More than one
	// needs a filesystem that is safe for concurrent use; memfs is not.
	Workers int
	// Host is for a layer such as package gitfs.
	Host Host
}

// EOL says what happens to the line endings of an updated file.
type EOL string

// The line-ending modes. The zero value means Preserve.
const (
	Preserve EOL = "preserve" // bytes that the patch does not name never change
	LF       EOL = "lf"       // the file comes out all LF, with a final newline
)
