package git

// Location holds absolute paths with no link in them. Outside a repository only Top is set.
type Location struct {
	Top                 string
	GitDir, CommonDir   string
	IndexFile           string
	ObjectDir, HooksDir string
	Format              ObjectFormat
}
