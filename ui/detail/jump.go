package detail

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// ShowNodesMsg turns a pool that was opened from another screen to its Nodes tab.
type ShowNodesMsg struct{}

// ShowTimelineMsg turns it to its Timeline tab.
type ShowTimelineMsg struct{}

// ShowKubeletMsg turns it to its Kubelet tab.
type ShowKubeletMsg struct{}

// ShowNode turns to the Nodes tab, with the cursor on the first node that is sought.
func (p *Pane) ShowNode(isSought func(name string) bool) {
	p.goToTab(slices.IndexFunc(p.tabs, isTab[*nodesTab]))
	tab := p.tabs[p.current].(*nodesTab)
	tab.isSought = isSought
	tab.hasMoved = false
	tab.opened = ""
}

// jump goes to the tab that a message asks for, if it asks for one.
func (s *Screen) jump(msg tea.Msg) {
	switch msg.(type) {
	case ShowNodesMsg:
		s.goToTab(slices.IndexFunc(s.tabs, isTab[*nodesTab]))
	case ShowKubeletMsg:
		s.goToTab(slices.IndexFunc(s.tabs, isTab[*kubeletTab]))
	case ShowTimelineMsg:
		s.goToTab(slices.IndexFunc(s.tabs, isTab[*timelineTab]))
	}
}
