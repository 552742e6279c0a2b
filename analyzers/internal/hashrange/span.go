package hashrange

import (
	"go/ast"
	"go/token"
	"math/big"
)

// A span is the values that an integer may have. Spans are never changed in place.
type span struct {
	lo, hi *big.Int
	// hash says that the value comes from a hash. For bytes it says that they are a digest.
	hash bool
	// width is the number of bits of the type that it last had, for generic code.
	width int

	cause Cause // why it may be negative
	// onlyLowest says that the one negative value is the lowest of a type, a power of two.
	onlyLowest bool

	remainder *ast.BinaryExpr // the % that made it, if that may have been negative
	isBucket  bool            // names on the way say that the remainder picks one of several places
}

// A Cause says why a hash may be negative.
type Cause struct {
	Reason string
	At     token.Pos
}

// ordinary stands for an integer of which nothing is known. Taking it to be small and not
// negative means that only the hash itself can lead to a finding.
var ordinary = between(0, 1<<15)

func between(lo, hi int64) span { return span{lo: big.NewInt(lo), hi: big.NewInt(hi)} }

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

func plus(x *big.Int, n int64) *big.Int { return new(big.Int).Add(x, big.NewInt(n)) }

func negative(x *big.Int) *big.Int { return new(big.Int).Neg(x) }

// limits returns the values of an integer type.
func limits(width int, signed bool) (lo, hi *big.Int) {
	if signed {
		return negative(powerOfTwo(width - 1)), plus(powerOfTwo(width-1), -1)
	}
	return new(big.Int), plus(powerOfTwo(width), -1)
}

func (s span) mayBeNegative() bool { return s.lo.Sign() < 0 }

func (s span) isConstant() bool { return s.lo.Cmp(s.hi) == 0 }

func (s span) magnitude() *big.Int { return greater(negative(s.lo), s.hi) }

func lesser(x, y *big.Int) *big.Int {
	if x.Cmp(y) < 0 {
		return x
	}
	return y
}

func greater(x, y *big.Int) *big.Int {
	if x.Cmp(y) > 0 {
		return x
	}
	return y
}

func (s span) equal(t span) bool {
	return s.lo.Cmp(t.lo) == 0 && s.hi.Cmp(t.hi) == 0 && s.hash == t.hash && s.remainder == t.remainder && s.onlyLowest == t.onlyLowest
}

func (s span) join(t span) span {
	if !s.hash && !t.hash && !s.equal(t) {
		return ordinary
	}
	if !s.hash || t.hash && !s.mayBeNegative() && s.remainder == nil {
		s, t = t, s
	}
	if t.hash || !t.mayBeNegative() { // a negative constant is a sentinel, not a hash
		s.lo, s.hi = lesser(s.lo, t.lo), greater(s.hi, t.hi)
		s.onlyLowest = s.onlyLowest && (t.onlyLowest || !t.mayBeNegative())
	}
	return s
}

// combine applies an operator other than %, without regard to overflow.
func combine(x span, op token.Token, y span) span {
	result := x
	if !x.hash || y.hash && !x.mayBeNegative() {
		result = y
	}
	result.onlyLowest, result.remainder = false, nil
	corners := func(apply func(z, x, y *big.Int) *big.Int) {
		result.lo = apply(new(big.Int), x.lo, y.lo)
		result.hi = result.lo
		for _, pair := range [][2]*big.Int{{x.lo, y.hi}, {x.hi, y.lo}, {x.hi, y.hi}} {
			corner := apply(new(big.Int), pair[0], pair[1])
			result.lo, result.hi = lesser(result.lo, corner), greater(result.hi, corner)
		}
	}
	isShift := y.isConstant() && y.lo.IsUint64() && y.lo.Uint64() <= 64
	switch {
	case op == token.ADD:
		corners((*big.Int).Add)
	case op == token.SUB && x.hash && !y.hash && !x.mayBeNegative():
		return ordinary // what is taken off may be known to be smaller
	case op == token.SUB:
		corners((*big.Int).Sub)
	case op == token.MUL:
		corners((*big.Int).Mul)
	case op == token.QUO && x.hash:
		y.lo, y.hi = greater(y.lo, big.NewInt(1)), greater(y.hi, big.NewInt(1))
		corners((*big.Int).Quo)
	case op == token.SHL && isShift:
		corners(func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) })
	case op == token.SHR && isShift:
		corners(func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) })
	case op == token.AND && !y.mayBeNegative():
		result.lo, result.hi = new(big.Int), y.hi
	case op == token.AND_NOT && !x.mayBeNegative() && y.isConstant():
		_, allOnes := limits(x.hi.BitLen(), false)
		result.lo, result.hi = new(big.Int), allOnes.AndNot(allOnes, y.lo)
	case op == token.AND && !x.mayBeNegative(), op == token.AND_NOT && !x.mayBeNegative():
		result.lo, result.hi = new(big.Int), x.hi
	case op == token.AND_NOT && y.hi.Sign() < 0:
		result.lo, result.hi = new(big.Int), plus(x.magnitude(), -1)
	case op == token.OR, op == token.XOR, op == token.AND:
		bits := max(x.hi.BitLen(), y.hi.BitLen())
		if x.mayBeNegative() || y.mayBeNegative() {
			bits = max(bits, plus(x.lo, 1).BitLen(), plus(y.lo, 1).BitLen())
			result.lo, result.hi = limits(bits+1, true)
		} else {
			result.lo, result.hi = limits(bits, false)
		}
	default:
		return ordinary
	}
	return result
}

// narrowed returns the span where "value op bound" is known to hold, and whether it can hold.
func (s span) narrowed(op token.Token, bound *big.Int) (span, bool) {
	switch op {
	case token.LSS:
		s.hi = lesser(s.hi, plus(bound, -1))
	case token.LEQ:
		s.hi = lesser(s.hi, bound)
	case token.GTR:
		s.lo = greater(s.lo, plus(bound, 1))
	case token.GEQ:
		s.lo = greater(s.lo, bound)
	case token.EQL:
		s.lo, s.hi = greater(s.lo, bound), lesser(s.hi, bound)
	case token.NEQ:
		if s.lo.Cmp(bound) == 0 {
			s.lo = plus(s.lo, 1)
		}
	}
	if s.onlyLowest && s.lo.Sign() < 0 && negative(s.lo).TrailingZeroBits() == 0 {
		s.lo, s.onlyLowest = new(big.Int), false
	}
	if op != token.NEQ && op != token.EQL && bound.CmpAbs(big.NewInt(1)) <= 0 {
		s.remainder = nil // on either branch, the author has the sign in mind
	}
	return s, s.lo.Cmp(s.hi) <= 0
}
