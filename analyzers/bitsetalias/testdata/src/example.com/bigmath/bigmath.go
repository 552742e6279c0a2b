// Package bigmath stands for a module whose function bodies are not read.
package bigmath

import "math/big"

func Max(x, y *big.Int) *big.Int
