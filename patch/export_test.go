package patch

// The limits that tests go past.
const (
	MaxHunks      = maxHunks
	MaxChunkLines = maxChunkLines
	MaxFolders    = maxFolders
	MaxFileLines  = maxFileLines
)
