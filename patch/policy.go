package patch

import (
	"slices"

	"git-codex-patch/patch/internal/match"
)

// policy is the rules by which hunks are applied. Its first fields are the ways in
// which the default differs from Codex, numbered as in docs/format.md.
type policy struct {
	// 1. A first chunk that fits in several places is refused, and the number in a
	// header picks among the places of any chunk. Codex takes the first match.
	weighsPlaces bool
	// 1. After an anchor or a chunk of only context, the nearest match wins even if its trailing
	// space differs. Codex prefers an exact match, which may be in the next function.
	staysNearAnchor bool
	// 1. A chunk of only blank lines, as between a hunk's header and its first @@, is ignored.
	// Codex seeks it as context, which moves the cursor to some unrelated blank line.
	skipsPadding bool
	// 1. A chunk that removes and adds the very same lines is only context. Codex writes them again.
	readsNoOpAsContext bool

	// 2. A chunk that only adds lines goes after its anchor, and is refused if its place is unclear. Codex appends it.
	placesInsertions bool
	// 2. How a chunk that ends in a blank old line is read when it does not match as it is.
	finalBlank finalBlankRule

	// 3. A chunk whose new lines are already there is refused, unless it is forced.
	refusesRepeats bool

	// 4. Added lines follow the file's indentation after a loose match.
	reindents bool
	// 4. Damage that loose matching forgives in old lines is taken out of the added ones. Codex writes it.
	repairs bool

	// 5. An anchor may be only the start of a line, or repeat an anchor of the chunk before.
	looseAnchors bool
	// 5. A chunk's first line may be its anchor over again. Codex seeks it below the anchor.
	startsOnAnchor bool
	// 5. Chunks that are out of order or share context are placed if each has only one place.
	reorders bool
	// 5. A chunk that is nowhere in the file is placed if it is only a little off, and has only one such place.
	rescues bool

	// 6. A byte order mark is not part of a file's first line.
	skipsBOM bool
	// 6. A line of a chunk is read as the file is: without the file's byte order mark, and ended by a lone CR.
	readsChunksLikeFile bool
	// 6. A composed character matches its decomposed form.
	matchesNFC bool
	// 6. A chunk marked End of File whose lines are not at the end is sought like any other.
	searchesBeforeEnd bool

	// 7. A missing final newline stays missing, unless the file is converted to LF. Codex adds one.
	keepsMissingNewline bool
	// 7. New lines end in a lone CR only if the file has no LF. Codex goes by the first line.
	prefersLFToLoneCR bool

	// 8. An Add or a Move may replace a file whose content is safe nowhere else.
	// Codex always does; by default it takes Force.
	overwrites bool
	// 8. A new name that is plainly a path with decoration around it is refused. Codex makes that file.
	refusesDecoration bool

	// followsSDKs makes an operation of the Responses API mean what it does to OpenAI's SDKs, in the two ways below.
	followsSDKs bool
	// insertsAtCursor puts a chunk of only added lines, with no anchor, after the chunk before it or else at the top.
	insertsAtCursor bool
	// neverAddsFinalNewline leaves a file without one even if its last line is replaced.
	neverAddsFinalNewline bool

	// convertsToLF makes every line of an edited file end in LF.
	convertsToLF bool
	// workers is how many goroutines may search one long file.
	workers int
}

// policyOf turns options into rules. Nothing else reads opts.Compat.
func policyOf(opts Options) policy {
	careful := !opts.Compat
	toLF := opts.EOL == LF
	finalBlank := blankIsPadding
	if opts.Compat {
		finalBlank = blankAsInCodex
	}
	return policy{
		weighsPlaces:        careful,
		staysNearAnchor:     careful,
		skipsPadding:        careful,
		readsNoOpAsContext:  careful,
		repairs:             careful,
		rescues:             careful,
		refusesDecoration:   careful,
		followsSDKs:         careful,
		placesInsertions:    careful,
		finalBlank:          finalBlank,
		refusesRepeats:      careful && !opts.Force,
		reindents:           careful,
		looseAnchors:        careful,
		startsOnAnchor:      careful,
		reorders:            careful,
		skipsBOM:            careful,
		readsChunksLikeFile: careful,
		matchesNFC:          careful,
		searchesBeforeEnd:   careful,
		keepsMissingNewline: careful && !toLF,
		prefersLFToLoneCR:   careful,
		overwrites:          opts.Force || opts.Compat,
		convertsToLF:        toLF,
		workers:             opts.Workers,
	}
}

// forHunk returns the rules for the chunks of one hunk.
func (p policy) forHunk(hunk *Hunk) policy {
	p.insertsAtCursor = p.followsSDKs && hunk.IsOperation
	p.neverAddsFinalNewline = p.insertsAtCursor && p.keepsMissingNewline
	return p
}

// edits reports whether an update with these chunks has to read its file, which a plain rename does not.
func (p policy) edits(chunks []Chunk) bool {
	return slices.ContainsFunc(chunks, func(c Chunk) bool { return !p.ignores(&c) })
}

// ignores reports whether c is padding that is to be left out.
func (p policy) ignores(c *Chunk) bool { return p.skipsPadding && isPadding(c) }

// newMatcher returns a matcher that seeks the wanted lines in text by these rules.
func (p policy) newMatcher(text *match.Text, wanted []string) *match.Matcher {
	return match.New(text, wanted, p.matching())
}

func (p policy) matching() match.Options { return match.Options{NFC: p.matchesNFC, Workers: p.workers} }
