package cli

import "github.com/spf13/cobra"

func (a *app) dashboard(cmd *cobra.Command, args []string, view *viewChoice) error { return nil }
