using System;
using System.IO;
using System.IO.Compression;

namespace Fogwright
{
    /// <summary>Bytes as an export holds them: gzipped, then base64.</summary>
    static class Packed
    {
        /// <summary>Inflates to exactly <paramref name="length"/> bytes, and never further.</summary>
        public static byte[] Inflate(string name, string text, int length)
        {
            byte[] gzipped;
            try { gzipped = Convert.FromBase64String(text ?? ""); }
            catch (FormatException) { throw new FogException($"{name} is not valid base64"); }

            var bytes = new byte[length];
            int filled = 0;
            try
            {
                using (var stream = new GZipStream(new MemoryStream(gzipped), CompressionMode.Decompress))
                {
                    for (int read = 1; read > 0 && filled < length; filled += read)
                        read = stream.Read(bytes, filled, length - filled);
                    if (stream.ReadByte() >= 0)
                        throw new FogException($"{name} has the wrong length: it inflates past the {length} bytes that its size needs");
                }
            }
            catch (Exception cause) when (cause is InvalidDataException || cause is IOException)
            {
                throw new FogException($"{name} is not valid gzip: {cause.Message}");
            }
            if (filled < length)
                throw new FogException($"{name} has the wrong length: {filled} bytes, where its size needs {length}");
            // GZipStream takes a stream that is cut off in its checksum as whole. A whole one ends with its length.
            if (gzipped.Length < 4 || BitConverter.ToInt32(gzipped, gzipped.Length - 4) != length)
                throw new FogException($"{name} is not valid gzip: its end is missing");
            return bytes;
        }
    }
}
