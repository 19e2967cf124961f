//! What every call goes through: null checks, errors as text, and a stop to panics.

use crate::FogwrightFog;
use fogwright_runtime::Error;
use slotmap::{Key, KeyData};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[cfg(panic = "abort")]
compile_error!("the C library turns panics into errors, so it needs panic = \"unwind\"");

pub type Outcome<T = ()> = Result<T, Error>;

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Why the latest call that failed on this thread did, in UTF-8. Valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn guard(call: impl FnOnce() -> Outcome) -> bool {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error(format!("internal error: {}", message.unwrap_or("unknown"))))
    });
    let Err(Error(cause)) = outcome else { return true };
    let cause = CString::new(cause.replace('\0', " ")).unwrap_or_default();
    // A thread that is ending has nowhere to keep the text.
    let _ = LAST_ERROR.try_with(|text| text.replace(cause));
    false
}

pub fn with_fog(fog: Option<&mut FogwrightFog>, call: impl FnOnce(&mut FogwrightFog) -> Outcome) -> bool {
    guard(|| {
        let fog = given(fog)?;
        if std::mem::replace(&mut fog.is_broken, true) {
            return Err(Error("this fog had an internal error earlier; close it".to_owned()));
        }
        let outcome = call(fog);
        fog.is_broken = false;
        outcome
    })
}

/// Writes the result of a call to `out`, which is checked before the call can change anything.
pub unsafe fn answer<T>(
    fog: Option<&mut FogwrightFog>,
    out: *mut T,
    call: impl FnOnce(&mut FogwrightFog) -> Outcome<T>,
) -> bool {
    with_fog(fog, |fog| {
        let out = given(std::ptr::NonNull::new(out))?;
        unsafe { out.write(call(fog)?) };
        Ok(())
    })
}

pub fn given<T>(pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| Error("a pointer is null".to_owned()))
}

pub unsafe fn items<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    given((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }))
}

pub unsafe fn text<'a>(text: *const c_char) -> Outcome<std::borrow::Cow<'a, str>> {
    given((!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy()))
}

/// The first `length` bytes of a caller's buffer, which need hold no values yet.
pub unsafe fn room<'a>(buffer: *mut u8, capacity: usize, length: usize) -> Outcome<&'a mut [MaybeUninit<u8>]> {
    if capacity < length {
        return Err(Error(format!("the buffer has {capacity} bytes, and needs {length}")));
    }
    given((!buffer.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(buffer.cast(), length) }))
}

pub fn finite(values: &[f64]) -> Outcome {
    let all_are = values.iter().all(|value| value.is_finite());
    all_are.then_some(()).ok_or_else(|| Error("a position, a facing or a size is not a number".to_owned()))
}

pub fn nth<'a, T>(what: &str, all: &'a [T], index: u32) -> Outcome<&'a T> {
    all.get(index as usize).ok_or_else(|| Error(format!("there is no {what} {index}: there are {}", all.len())))
}

pub fn id_of(key: impl Key) -> u64 {
    key.data().as_ffi()
}

pub fn key_of<K: Key>(id: u64) -> K {
    KeyData::from_ffi(id).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{fogwright_close, fogwright_open, fogwright_tick};

    fn error() -> String {
        unsafe { text(fogwright_error()) }.unwrap().into_owned()
    }

    #[test]
    fn a_panic_becomes_an_error_and_retires_its_fog() {
        let json = include_str!("../../../runtime/tests/sight-cases/window.fog.json");
        let mut fog = std::ptr::null_mut();
        unsafe {
            assert!(fogwright_open(json.as_ptr().cast(), json.len(), -1, &mut fog));
            assert!(fogwright_tick(fog.as_mut()));
            assert!(!with_fog(fog.as_mut(), |_| panic!("on purpose")));
            assert_eq!(error(), "internal error: on purpose");
            assert!(!fogwright_tick(fog.as_mut()));
            assert!(error().contains("earlier"));
            fogwright_close(fog);
        }
    }
}
