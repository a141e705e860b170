package ui

import (
	"github.com/charmbracelet/colorprofile"

	"pooldeck/model"
	"pooldeck/ui/glyph"
	"pooldeck/ui/theme"
)

// appearance picks the theme from the configuration and from what the terminal says of itself.
type appearance struct {
	followsTerminal bool
	// colours suit the background. They are not used on a terminal with fewer than 256.
	colours    *theme.Theme
	fewColours bool
	ascii      *glyph.Converter
	theme      *theme.Theme
}

func newAppearance(options Options) appearance {
	a := appearance{colours: theme.Neutral, ascii: converter(options, nil)}
	switch options.Theme {
	case "auto":
		a.followsTerminal = true
	case "dark":
		a.colours = theme.Dark
	case "light":
		a.colours = theme.Light
	}
	a.rebuild()
	return a
}

// converter spells pooldeck's symbols in ASCII, if they must be, and spares those in the pools' data.
func converter(options Options, pools []*model.Pool) *glyph.Converter {
	if !options.ASCII && options.Theme != "ascii" {
		return nil
	}
	return glyph.NewConverter(glyph.PoolData(pools...))
}

func (a *appearance) setBackground(isDark bool) {
	if !a.followsTerminal {
		return
	}
	a.colours = theme.Light
	if isDark {
		a.colours = theme.Dark
	}
	a.rebuild()
}

func (a *appearance) setProfile(profile colorprofile.Profile) {
	a.fewColours = profile < colorprofile.ANSI256
	a.rebuild()
}

func (a *appearance) setConverter(ascii *glyph.Converter) {
	if ascii != a.ascii {
		a.ascii = ascii
		a.rebuild()
	}
}

func (a *appearance) rebuild() {
	colours := a.colours
	if a.fewColours {
		colours = theme.Neutral
	}
	a.theme = colours.With(a.ascii)
}
