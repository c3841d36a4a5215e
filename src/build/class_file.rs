//! Reading a JVM class file, as far as its methods.

/// Since Java 25, `main` needs no parameter.
pub fn has_main(class: &[u8]) -> bool {
    let methods = ClassReader(class).methods().unwrap_or_default();
    methods.iter().any(|method| matches!(method, (b"main", b"([Ljava/lang/String;)V" | b"()V")))
}

/// Holds the bytes that have not been read yet.
struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    /// The name and the signature of each method.
    fn methods(mut self) -> Option<Vec<(&'a [u8], &'a [u8])>> {
        let _magic_and_version = self.take(8)?;
        let pool = self.constant_pool()?;
        let _flags_class_and_superclass = self.take(6)?;
        let interface_count = self.number(2)?;
        let _interfaces = self.take(2 * interface_count)?;
        let _fields = self.members()?;
        let methods = self.members()?;

        methods.into_iter().map(|(name, signature)| Some((*pool.get(name)?, *pool.get(signature)?))).collect()
    }

    /// Each entry's bytes.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        // Entries are numbered from 1.
        let mut pool: Vec<&[u8]> = vec![&[]];
        while pool.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                // Utf8.
                1 => self.number(2)?,
                // Class, String, MethodType, Module and Package.
                7 | 8 | 16 | 19 | 20 => 2,
                // MethodHandle.
                15 => 3,
                // Long and Double, which have two slots.
                5 | 6 => {
                    pool.push(&[]);
                    8
                }
                _ => 4,
            };
            pool.push(self.take(length)?);
        }
        Some(pool)
    }

    /// The name and the signature of each field or method, as places in the constant pool.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            let _flags = self.take(2)?;
            let name = self.number(2)?;
            let signature = self.number(2)?;
            self.skip_attributes()?;
            members.push((name, signature));
        }
        Some(members)
    }

    fn skip_attributes(&mut self) -> Option<()> {
        for _ in 0..self.number(2)? {
            let _name = self.take(2)?;
            let length = self.number(4)?;
            self.take(length)?;
        }
        Some(())
    }

    /// Big-endian.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}
