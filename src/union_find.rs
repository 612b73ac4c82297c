//! Disjoint sets, with path halving.

/// Sets of the numbers below some count. A set is named by its lowest member.
pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each number starts in a set of its own.
    pub(crate) fn new(count: usize) -> Self {
        Self {
            parents: (0..count as u32).collect(),
        }
    }

    /// The lowest member of the set that holds `member`.
    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    /// Joins two members' sets, and returns whether they were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b) as u32;
        a != b
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_named_by_its_lowest_member() {
        let mut sets = UnionFind::new(5);
        assert!(sets.join(4, 3));
        assert!(sets.join(3, 1));
        assert!(!sets.join(1, 4));
        assert_eq!(
            [0, 1, 2, 3, 4].map(|member| sets.find(member)),
            [0, 1, 2, 1, 1]
        );
    }
}
