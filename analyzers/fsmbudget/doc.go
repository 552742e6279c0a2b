// Package fsmbudget defines the pass that holds machines to their redundancy budgets.
//
// fsmbudget: a machine with more duplicate declarations than its budget allows
//
// A declaration is a duplicate when its handler serves two or more; this is the
// "duplicate" column of fsmaudit audit. Budgets are set in .fsmaudit.yaml, and
// without one the check is silent. Set a budget at today's count to keep a
// machine from getting worse. The check covers Go and Java.
//
// # Wrong
//
// With the budget "Door: 0":
//
//	.addTransition(OPEN, BROKEN, KICK, new Alarm())
//	.addTransition(OPEN, BROKEN, PRY, new Alarm())
//
// # Right
//
//	.addTransition(OPEN, BROKEN, EnumSet.of(KICK, PRY), new Alarm())
//
// # Not seen
//
// Handlers that are copies of each other under different names. The audit
// lists those as families.
package fsmbudget
