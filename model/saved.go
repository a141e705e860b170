package model

import (
	"pooldeck/model/settings"
)

// Saved is what one of pooldeck's own files says of a pool besides its settings.
type Saved struct {
	// Unlisted is the result of UnlistedJSON, or "" when the file was written before pooldeck kept that.
	Unlisted string
	// Origin is the pool that a file for create was printed from. Parts that the file does not give are empty.
	Origin Address
}

// UnlistedJSON is the pool's settings that the table has no row for. It is "" when they are unknown.
func (p *Pool) UnlistedJSON() string {
	switch {
	case !p.Raw.Empty():
		return p.Schema.UnlistedJSON(p.Raw.JSON())
	case p.Saved != nil:
		return p.Saved.Unlisted
	}
	return ""
}

// Unlisted is UnlistedJSON as flat keys. Known is false for a pool from a snapshot that lacks them.
func (p *Pool) Unlisted() (values settings.Values, known bool) {
	unlisted := p.UnlistedJSON()
	return p.Schema.Flatten(unlisted), unlisted != ""
}
